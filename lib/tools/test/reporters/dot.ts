import type { Result } from '../report';
import type { Format } from './formats';
import { failureText, paint } from './text';

export const dot: Format = (colors) => {
  const failures: Result[] = [];
  const width = Math.max(process.stdout.columns ?? 20, 20);
  let count = 0;
  return {
    format({ type, data }) {
      if (type !== 'test:pass' && type !== 'test:fail') return '';
      if (type === 'test:fail') failures.push(data);
      const mark = type === 'test:pass' ? paint(colors, 'green', '.') : paint(colors, 'red', 'X');
      return ++count % width === 0 ? `${mark}\n` : mark;
    },
    end() {
      if (failures.length === 0) return '\n';
      const details = failures.map((result) => failureText(result, colors));
      return `\n\n${paint(colors, 'red', 'Failed tests:')}\n\n${details.join('')}`;
    },
  };
};
