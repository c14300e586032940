package jarlab;

/** The one door out of the virtual machine. The first word of a message names it. */
final class Host {
    private Host() {}

    static native String[] call(String... message);
}
