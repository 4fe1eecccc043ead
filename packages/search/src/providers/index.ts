import { brave } from './brave.ts';
import { duckduckgo } from './duckduckgo.ts';
import { searxng } from './searxng.ts';
import { serper } from './serper.ts';
import { tavily } from './tavily.ts';

export const PROVIDERS = { duckduckgo, brave, tavily, serper, searxng };
export type ProviderName = keyof typeof PROVIDERS;
export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];
