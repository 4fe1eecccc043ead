import { Records, type ClusterPlace } from '@bowline/agent';
import { oneLine, shorten } from '@bowline/kit';
import { describePlace } from '../commands/log-conversation.ts';

/**
 * Says where a resumed conversation had got to: the last request and reply, any change that broke off, and the place that
 * it had chosen, unless that is `placeNow`.
 */
export async function recap(id: string, placeNow?: ClusterPlace): Promise<string> {
  const said = { user: '', assistant: '', note: '', reminder: '' };
  const unfinished = new Map<string, string>();
  let place: ClusterPlace | undefined;
  for await (const entry of new Records().entries(id)) {
    if (entry.type === 'message' && entry.role === 'user') said.assistant = '';
    if (entry.type === 'message' && entry.text.trim()) said[entry.role] = shorten(oneLine(entry.text), 400);
    if (entry.type === 'decision' && entry.outcome !== 'refused' && entry.effect !== 'read')
      unfinished.set(entry.id, entry.tool);
    if (entry.type === 'result') unfinished.delete(entry.id);
    if (entry.type === 'resume') unfinished.clear();
    if (entry.type === 'start' || entry.type === 'resume') place = entry.place;
    if (entry.type === 'place') place = entry;
  }
  const doubts = [...unfinished.values()].map((tool) => `It broke off during ${tool}, which may have taken effect.`);
  const wasElsewhere = place && describePlace(place) !== (placeNow && describePlace(placeNow));
  if (place && wasElsewhere) doubts.push(`It had switched to ${describePlace(place)}. That is not carried over.`);
  return [said.user && `› ${said.user}`, said.assistant, ...doubts].filter(Boolean).join('\n');
}
