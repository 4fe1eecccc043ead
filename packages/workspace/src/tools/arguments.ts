import { z } from 'zod';

export const path = z.string().min(1).describe('From the workspace root, or absolute.');

export const text = z.string().refine((value) => !value.includes('\0'), 'cannot hold a NUL character');

/** For text that becomes a program's argument. */
export const argument = text
  .min(1)
  .refine((value) => Buffer.byteLength(value) < 128 * 1024, 'must be shorter than 128 KB');
