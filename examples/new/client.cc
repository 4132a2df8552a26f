#include "net.h"

namespace net {

bool greet(Host host) {
    Socket socket = connect(host, kTimeout);
    bool ok = socket.send("hello");
    if (!ok) warn("no route");
    warn("greeting sent");
    socket.close();
    return ok;
}

void hang_up(Socket &socket) {
    socket.close();
}

}
