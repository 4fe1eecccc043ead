import { defineTool } from '@bowline/kit';
import { z } from 'zod';
import type { LogFields } from '../config.ts';
import { searchLogs } from '../logs/search.ts';
import type { LogStore } from '../logs/store.ts';
import { periodArguments } from './arguments.ts';

const name = z.string().max(300).optional();
const text = z.string().max(1000).optional();

export const logsSearch = (store: LogStore, fields: LogFields) =>
  defineTool({
    name: 'logs_search',
    effect: 'read',
    description:
      `Use for logs that are stored in ${store.product}, such as those of pods that are gone or of earlier hours. ` +
      'Gives the lines if they fit, and else their patterns with counts, errors first. It takes no query language.',
    input: {
      namespace: name,
      workload: name.describe('The name of a workload, a service or one pod, such as checkout.'),
      filter: text.describe('Only lines with this text, in any case. a|b means either.'),
      exclude: text.describe('Leave out lines with this text.'),
      ...periodArguments,
    },
    run: (args, context) => searchLogs(store, fields, args, context),
  });
