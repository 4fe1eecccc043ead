/** Has Go programs save processor time, at a cost in memory and speed. A benchmark takes them as they come. */
export function makeGoThrifty(): void {
  Object.assign(process.env, { GOGC: '400', GOMAXPROCS: '1' });
}

/** For a program that is given an environment of its own. */
export const goSettings = (): NodeJS.ProcessEnv => ({ GOGC: process.env.GOGC, GOMAXPROCS: process.env.GOMAXPROCS });
