// What a sync is asked with. The tool list needs this at start-up, so it imports no code.
export const SYNC_SECONDS = 120;

export interface SyncArguments {
  name: string;
  namespace?: string | undefined;
  context?: string | undefined;
  prune?: boolean | undefined;
  timeout_seconds?: number | undefined;
  plan?: string | undefined;
}
