import { serve } from '@bowline/kit/serve';
import { server } from './server.ts';

void serve(server);
