#pragma once

namespace net {

struct Host {
    const char *name;
    int port;
};

class Socket {
public:
    bool send(const char *text);
    void shut() { open_ = false; }

private:
    bool open_ = true;
};

Socket connect(Host host);
bool retry(Host host);
void warn(const char *text);

}
