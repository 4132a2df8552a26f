#pragma once
#include "host.h"

namespace net {

constexpr int kTimeout = 30;

class Socket {
public:
    bool send(const char *text);
    void close() { open_ = false; }

private:
    bool open_ = true;
};

Socket connect(Host host, int timeout);
void warn(const char *text);

}
