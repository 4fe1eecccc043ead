import manifest from '../package.json' with { type: 'json' };

export const USER_AGENT = `Mozilla/5.0 (compatible; bowline-search/${manifest.version})`;
