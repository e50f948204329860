import { Problem } from '../problem';

/** The server no longer knows this connection, as after a restart. It has done nothing, so a new one may ask again. */
export class SessionLost extends Problem {}
