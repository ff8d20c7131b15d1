/* Stands in for a script worker that has been taken over: it says what is in the file "messages".
 */

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <unistd.h>

#define CHANNEL 3

int
main (void)
{
  char unheard[4096];

  sendfile (CHANNEL, open ("messages", O_RDONLY), NULL, 1 << 16);
  shutdown (CHANNEL, SHUT_WR);
  while (read (CHANNEL, unheard, sizeof unheard) > 0)
    continue;
  return 0;
}
