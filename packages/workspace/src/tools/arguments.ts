import { z } from 'zod';

export const path = z.string().min(1).describe('From the workspace root, or absolute.');

/** For text that becomes a program's argument. */
export const argument = z
  .string()
  .min(1)
  .refine((text) => !text.includes('\0'), 'cannot hold a NUL character')
  .refine((text) => Buffer.byteLength(text) < 128 * 1024, 'must be shorter than 128 KB');
