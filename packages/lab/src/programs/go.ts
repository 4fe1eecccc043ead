/** Has a Go program spend memory to save processor time. Not for one that a benchmark measures against. */
export const RARE_COLLECTION = { GOGC: '400', GOMAXPROCS: '1' };
