export { setSecurityHeaders } from './security-headers.ts';
export { SignIn, type SignInOptions } from './sign-in.ts';
