#include "net.h"

namespace net {

bool greet(Host host) {
    Socket socket = connect(host);
    bool ok = socket.send("hello");
    if (!ok) retry(host);
    warn("greeting sent");
    socket.shut();
    return ok;
}

void hang_up(Socket &socket) {
    socket.shut();
}

}
