import { expect, it } from 'vitest';
import { foldRepeats } from './fold.ts';

it.each([
  [
    ['a', 'b', 'a'],
    ['a', 'b', 'a'],
  ],
  [
    ['took 1 ms', 'took 2 ms'],
    ['took 1 ms', 'took 2 ms'],
  ],
  [
    ['2025-01-31T09:00:00.1Z a', '2025-02-01T10:00:01.25Z a', 'b'],
    ['2025-02-01T10:00:01.25Z a [×2]', 'b'],
  ],
  [
    ['panic', ' at x', 'panic', ' at x', 'panic'],
    ['panic', ' at x', '[the 2 lines above ×2]', 'panic'],
  ],
])('folds %j', (lines, folded) => expect(foldRepeats(lines)).toEqual(folded));
