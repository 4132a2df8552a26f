#pragma once

namespace net {

struct Host {
    const char *name;
    int port;
};

}
