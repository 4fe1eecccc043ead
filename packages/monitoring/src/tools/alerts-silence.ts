import { toolsWith } from '@bowline/kit';
import { z } from 'zod';
import { previewSilence, silence, type SilenceContext, type Silencer } from '../silences/silence.ts';
import { matchersText } from './arguments.ts';

export const alertsSilence = (silencer: Silencer) =>
  toolsWith<SilenceContext>()({
    name: 'alerts_silence',
    effect: 'always-ask',
    description:
      'Use to stop the notifications of alerts for a while, when the user wants that. It fixes nothing. The user is ' +
      'shown the alerts that match, and asked. To end a silence early, use alerts_unsilence.',
    input: {
      matchers: matchersText.describe('All must match, such as alertname="DiskFull", instance=~"db.*".'),
      duration: z.string().max(100).describe('Such as 30m, 2h or 1d.'),
      comment: z.string().trim().min(1).max(2000).describe('Why, for the others who are on call.'),
    },
    preview: (args, context) => previewSilence(silencer, args, context),
    run: (args, context) => silence(silencer, args, context),
  });
