// Besides this: the rest of `fs.constants`.

export const F_OK: number;
