// A launcher that is killed can pass nothing on, and the data folder must not stay owned after it.
if (process.channel) {
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  process.channel.unref()
}
