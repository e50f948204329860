/** A page tells its host of every so many messages of patches that it has received. */
export const RECEIPT_EVERY = 4;

/** Room for one receipt to travel while the next patches are sent. */
export const MOST_UNDER_WAY = 2 * RECEIPT_EVERY;
