import { Records } from '@bowline/agent';
import { oneLine, shorten } from '@bowline/kit';

/** Says where a resumed conversation had got to: the last request and reply, and any change that broke off. */
export async function recap(id: string): Promise<string> {
  const said = { user: '', assistant: '', note: '', reminder: '' };
  const unfinished = new Map<string, string>();
  for await (const entry of new Records().entries(id)) {
    if (entry.type === 'message' && entry.role === 'user') said.assistant = '';
    if (entry.type === 'message' && entry.text.trim()) said[entry.role] = shorten(oneLine(entry.text), 400);
    if (entry.type === 'decision' && entry.outcome !== 'refused' && entry.effect !== 'read')
      unfinished.set(entry.id, entry.tool);
    if (entry.type === 'result') unfinished.delete(entry.id);
    if (entry.type === 'resume') unfinished.clear();
  }
  const doubts = [...unfinished.values()].map((tool) => `It broke off during ${tool}, which may have taken effect.`);
  return [said.user && `› ${said.user}`, said.assistant, ...doubts].filter(Boolean).join('\n');
}
