import { defineTool } from '@bowline/kit';
import type { AlertSources } from '../alerts/gather.ts';
import { listAlerts } from '../alerts/list.ts';
import { matchersText } from './arguments.ts';

export const alertsList = (sources: AlertSources) =>
  defineTool({
    name: 'alerts_list',
    effect: 'read',
    description:
      'Use first in an incident, to see which alerts are firing. Gives them grouped and worst first, each with its ' +
      'start, expression, current value and runbook. Silenced and inhibited alerts are counted apart.',
    input: {
      filter: matchersText.optional().describe('A text to look for, or matchers such as namespace="shop".'),
    },
    run: ({ filter }, context) => listAlerts(sources, filter, context),
  });
