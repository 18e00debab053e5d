// Besides this: the E*, SIG*, RTLD_* and PRIORITY_* numbers, which internal/os/constants groups.

export const UV_UDP_REUSEADDR: number;
