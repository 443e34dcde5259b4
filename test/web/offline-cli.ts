// The command line, with the test's own server in place of the internet.
import { systemNetwork } from '../../src/main/connections/public-web.ts'
import { toLoopback } from './network.ts'

const { address, port, ca } = JSON.parse(process.env.SITES!)
Object.assign(systemNetwork, { addressesOf: async () => [address], connect: toLoopback(port, ca) })
await import('../../src/main/cli/main.ts')
