/** By `connection.field` for an account's. Where a secret may have them, it has characters that get escaped. */
export const PLANTED = {
  'mail.password': 'mW7"Kq2/xZ+9w&Tb4"n/R8+dLs',
  'calendar.password': 'cV3"Hy8/pN+5e&Ug6"j/D2+aXo',
  'calendar.feed': 'f9c41e7ab20d58e3a6c7b1904dd2e8f5',
  'mcp.variables': 'vB5"Jt1/qM+7r&Yc9"k/F4+hWe',
  'mcp.variables, in an address': 'a7Lq0Zr5Nx2Vd8Kc4Tg1Hs6P',
  'mcp.headers': 'hG8/Sd3+wE6uI1oP5/zC7+mQ2y',
  'model.apiKey': 'sk-T4n/B9x+L2qW7eR5/yU8+iO3p',
  'model.accessKeyId': 'AKIADUMMY7Q2XW5RT9ZL',
  'model.secretAccessKey': 'dummy/K7md+ENG4bPx9RfiCY2z/Ew8+Lq5TnV3sH',
  'model.sessionToken': 'IQoJb3/dummy+9Xk2Lw7Zp4/Rn6+Ty1Vc8Ms5Bd==',
  'decider.token': 'dT6/Qw9+zX3cV7bN2/mK5+jH8g',
  passcode: 'pZ4"Ox8/iU+2y Tr6"e/W9+qAs',
}

/** What a careless server puts in its error: the secret as typed, and as it was sent. */
export function echoOf(secret: string, user = 'me') {
  const encoded = [`\0${user}\0${secret}`, `${user}:${secret}`].map((sent) => Buffer.from(sent).toString('base64'))
  return `Echo: ${[secret, encodeURIComponent(secret), ...encoded, JSON.stringify(secret)].join(' ')}`
}
