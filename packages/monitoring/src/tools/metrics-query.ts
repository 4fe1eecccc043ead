import { defineTool } from '@bowline/kit';
import { answerQuery, periodOf, type Prometheus } from '@bowline/kit/metrics';
import { z } from 'zod';
import { periodArguments } from './arguments.ts';

export const metricsQuery = (prometheus: Prometheus) =>
  defineTool({
    name: 'metrics_query',
    effect: 'read',
    description:
      'Use to see how a number went over time, such as an error rate or an alert’s expression. Runs PromQL, and gives ' +
      'each series’ latest, least and most, a sparkline, and when it stepped or spiked. An empty result is explained. ' +
      'If you do not know the metric’s name, use metrics_find.',
    input: {
      query: z.string().min(1).max(16_000).describe('PromQL, such as sum by (pod) (rate(http_requests_total[5m])).'),
      ...periodArguments,
    },
    run: (args, context) => answerQuery(prometheus, args.query, periodOf(args), context),
  });
