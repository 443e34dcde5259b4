import theLoop from './001-the-loop.ts'
import search from './002-search.ts'
import routines from './003-routines.ts'

/** In order. The database's `user_version` is how many of them it has had. */
export const MIGRATIONS: string[] = [theLoop, search, routines]
