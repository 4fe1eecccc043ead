// The silences that were made from this machine, one file each. See docs/formats.md.
import { ChangeFolder, isOwnChange } from '@bowline/kit';
import { z } from 'zod';

export const FORMAT_VERSION = 1;

const silenceRecord = z.object({
  version: z.literal(FORMAT_VERSION),
  id: z.string(),
  time: z.iso.datetime(),
  /** Who asked for it, where a team shares the server. */
  caller: z.string().optional(),
  alertmanager: z.string(),
  /** Alertmanager's own ID, once it has answered. */
  silenceId: z.string().optional(),
  endsAt: z.iso.datetime(),
  isUndone: z.boolean(),
});

export type SilenceRecord = z.output<typeof silenceRecord>;

export class SilenceStore extends ChangeFolder<SilenceRecord> {
  constructor(folder: string) {
    super(folder, { schema: silenceRecord, version: FORMAT_VERSION });
  }

  /** The caller's newest silence in this Alertmanager that has neither run out nor been undone. */
  latest(alertmanager: string, caller: string | undefined): Promise<SilenceRecord | undefined> {
    return this.findLatest((record) => {
      const isInForce = !record.isUndone && Date.parse(record.endsAt) > Date.now();
      return isInForce && record.alertmanager === alertmanager && isOwnChange(record, caller);
    });
  }
}
