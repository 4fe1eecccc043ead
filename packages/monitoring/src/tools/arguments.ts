import { documentText } from '@bowline/kit';
import { z } from 'zod';

/** A list or a map that is sent in its place arrives as JSON. */
export const matchersText = documentText.max(4000);

export const periodArguments = {
  since: z.string().max(100).optional().describe('Such as 15m, 6h or 2025-01-31T09:00:00Z. Default: an hour.'),
  until: z.string().max(100).optional().describe('As since. Default: now.'),
};
