/* A core that has nothing to do. */
#include <yoke/yoke.h>

int main(void)
{
    return yoke_attach() < 0;
}
