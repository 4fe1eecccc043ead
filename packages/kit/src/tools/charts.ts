// Metrics as data, for a program that draws them.
import { z } from 'zod';

export const chart = z.object({
  title: z.string(),
  /** A share goes from 0 to 1. Absent if it is not known, as for a user's own query. */
  unit: z.enum(['bytes', 'share', 'cores', 'count']).optional(),
  /** In milliseconds, oldest first and evenly spaced. */
  times: z.array(z.number()),
  /** The few that matter most. Each has one value for each time, and null where there is no sample. */
  series: z.array(z.object({ name: z.string(), values: z.array(z.number().nullable()), limit: z.number().optional() })),
  /** How many series were left out. */
  omitted: z.number(),
});

export type Chart = z.output<typeof chart>;
