// Loaded before a server that would listen on every interface: it gets a free loopback port, and says which.
import { Server } from 'node:http'
import { type AddressInfo, Server as NetServer } from 'node:net'

console.error = () => {}
Server.prototype.listen = function listen(this: Server) {
  this.once('listening', () => process.send?.((this.address() as AddressInfo).port))
  return NetServer.prototype.listen.call(this, { port: 0, host: '127.0.0.1' }) as Server
}
