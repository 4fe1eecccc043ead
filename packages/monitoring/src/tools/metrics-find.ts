import { defineTool } from '@bowline/kit';
import type { Prometheus } from '@bowline/kit/metrics';
import { z } from 'zod';
import { findMetrics } from '../metrics/find.ts';

export const metricsFind = (prometheus: Prometheus) =>
  defineTool({
    name: 'metrics_find',
    effect: 'read',
    description:
      'Use to find a metric’s name, instead of guessing it. Gives the best names with their type, help and labels. ' +
      'For their values, use metrics_query.',
    input: { text: z.string().max(300).describe('A few words, such as "cpu throttled" or "http errors".') },
    run: ({ text }, context) => findMetrics(prometheus, text, context),
  });
