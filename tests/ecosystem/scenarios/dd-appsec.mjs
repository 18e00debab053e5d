// dd-trace's exploit prevention and code analysis both notice input that reaches a query or a path.
// needs: postgres
// needs: redis
import { traceWithDatadog } from './support/datadog.mjs';
import { assertIncludes } from './support/traced-app.mjs';

await traceWithDatadog({
  env: {
    DD_APPSEC_ENABLED: true,
    DD_APPSEC_WAF_TIMEOUT: 5_000_000,
    DD_IAST_ENABLED: true,
    DD_IAST_REQUEST_SAMPLING: 100,
  },
  paths: [`/search?name=${encodeURIComponent("b' OR 1 = 1 --")}`, '/file?name=../package.json'],
  check({ spans }) {
    const reports = (tag) => spans.filter((span) => span.meta[tag]).map((span) => JSON.parse(span.meta[tag]));
    const rules = reports('_dd.appsec.json').flatMap(({ triggers }) => triggers.map(({ rule }) => rule.id));
    assertIncludes(rules, ['rasp-942-100', 'rasp-930-100']);
    const flaws = reports('_dd.iast.json').flatMap(({ vulnerabilities }) => vulnerabilities.map(({ type }) => type));
    assertIncludes(flaws, ['SQL_INJECTION', 'PATH_TRAVERSAL']);
  },
});
console.log('ok dd-appsec');
