import { toolsWith } from '@bowline/kit';
import { z } from 'zod';
import type { SilenceContext, Silencer } from '../silences/silence.ts';
import { findRecord, previewUnsilence, unsilence } from '../silences/unsilence.ts';

export const alertsUnsilence = (silencer: Silencer) =>
  toolsWith<SilenceContext>()({
    name: 'alerts_unsilence',
    effect: 'always-ask',
    description:
      'Use to end a silence that alerts_silence made, so that its alerts notify people again. The user is asked.',
    input: { change: z.string().max(100).optional().describe('The ID that alerts_silence gave. Default: the latest.') },
    undo: { change: 'change' },
    async findChange({ change }, { caller }) {
      const record = await findRecord(silencer, change, caller);
      return record && { id: record.id, time: record.time };
    },
    preview: ({ change }, context) => previewUnsilence(silencer, change, context),
    run: ({ change }, context) => unsilence(silencer, change, context),
  });
