export { openConsole, type ConsoleOptions, type OpenConsole } from './console.ts';
export { questionUrl } from './notify/notices.ts';
export { targetsOf } from './notify/notifier.ts';
export { pageFiles } from './page-files.ts';
export { setSecurityHeaders, SignIn } from './sign-in/index.ts';
