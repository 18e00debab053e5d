// Generated from src/bindings/fs/results.cc by `make declarations`. Do not edit.

/**
 * The memory where stat calls leave their fields: 18 doubles, then the same as 64-bit integers. Read it before the next
 * call. A file has dev, mode, nlink, uid, gid, rdev, blksize, ino, size and blocks, then the seconds and nanoseconds of
 * atime, mtime, ctime and birthtime. A volume has the fields of StatFs.
 */
export function share(): ArrayBuffer;
