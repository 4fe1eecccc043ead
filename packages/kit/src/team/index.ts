export { Access } from './access.ts';
export { checkTeam } from './doctor.ts';
export type { LoginChecks } from './issuer.ts';
export type { Oidc } from './oidc.ts';
