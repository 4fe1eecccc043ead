/** A text's embedding, scaled to length 1. */
export type Vector = Float32Array;

export function toUnitLength(numbers: readonly number[]): Vector {
  const length = Math.sqrt(numbers.reduce((sum, number) => sum + number * number, 0));
  return Float32Array.from(numbers, (number) => (length === 0 ? 0 : number / length));
}

/** The cosine of the angle between two vectors: 1 for the same meaning. */
export function similarity(a: Vector, b: Vector): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

export function midpoint(a: Vector, b: Vector): Vector {
  return toUnitLength(Array.from(a, (number, index) => number + (b[index] ?? 0)));
}

/** Whether two vectors differ by no more than one model's answers do from run to run, or from machine to machine. */
export function isNearlySame(a: Vector, b: Vector): boolean {
  if (a.length !== b.length) return false;
  const squaredDistance = similarity(a, a) + similarity(b, b) - 2 * similarity(a, b);
  return squaredDistance < 0.02;
}
