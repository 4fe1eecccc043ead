import { META, parseResultData, type ChangeTimeline } from '@bowline/kit';
import type { TestClient } from '@bowline/kit/testing';
import { eventually } from '@bowline/lab/testing';
import { connectWriter, newStateFolder, type Writer } from './writer.ts';

/** What `k8s_changes` gives as data. */
export async function timelineFrom(client: TestClient, args: object = {}): Promise<ChangeTimeline> {
  const result = await client.mcp.callTool({
    name: 'k8s_changes',
    arguments: { ...args },
    _meta: { [META.dataBytes]: 1e7 },
  });
  const timeline = parseResultData(result._meta?.[META.data])?.timeline;
  if (!timeline) throw new Error(`There is no timeline: ${JSON.stringify(result.content)}`);
  return timeline;
}

/** Returns once the server watches, with no gap that still lasts. */
export async function untilWatching(client: TestClient): Promise<void> {
  await eventually(async () => {
    const { remembers_since: since, gaps } = await timelineFrom(client, { kind: 'cm,secret,svc,deploy' });
    return since !== undefined && gaps.every(({ to }) => to !== undefined);
  });
}

/** A client that may write, on a server that is watching this one namespace. */
export async function connectWatching(
  namespace: string,
  { history = {}, ...section }: { history?: object } = {},
  state = newStateFolder(),
): Promise<Writer> {
  const settings = { enabled: true, namespaces: [namespace], ...history };
  const writer = await connectWriter({ namespace, ...section, history: settings }, state);
  await untilWatching(writer);
  return writer;
}
