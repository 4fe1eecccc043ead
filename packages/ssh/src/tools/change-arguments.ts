// The arguments that ssh_edit and ssh_write share.
import { z } from 'zod';

export const host = z.string().describe('A name from ssh_hosts.');

export const path = z
  .string()
  .min(1)
  .max(4096)
  .refine((given) => !/\p{Cc}/u.test(given), 'must hold no control character')
  .refine((given) => !given.endsWith('/') && given !== '~', 'must name a file, not a folder')
  .describe('Absolute, or from the home folder.');

export const text = z.string().refine((given) => !given.includes('\0'), 'must not hold a NUL character');

export const sudo = z.boolean().default(false).describe('Read and write it as root.');
