package jarlab;

import java.util.Set;

/** Stands in for Jarlab while {@link Peer} runs a test class, and ends the class at its first kill. */
final class Host {
    /** Of all that a listener can throw, JUnit lets only this through. */
    static final class Stop extends OutOfMemoryError {
        private static final long serialVersionUID = 1;
    }

    static Set<String> testClasses = Set.of();
    /** The tests that never kill. Null in a clean run, which reports every test and goes on. */
    static volatile Set<String> ignored;
    static volatile boolean isKilled;

    private Host() {}

    static String[] call(String... message) {
        if (message[0].equals("runs-alone")) {
            return testClasses.contains(message[1]) ? message : new String[0];
        }
        if (isKilled) {
            throw new Stop();
        }
        String test = message[1] + "#" + message[2] + message[3];
        if (message[0].equals("started")) {
            Peer.restartClock();
        } else if (ignored == null) {
            Peer.reply(message[0], test, message[5]);
        } else if (message[0].equals("failed") && !ignored.contains(test)) {
            isKilled = true;
            Peer.reply("killed", test, message[5]);
            throw new Stop();
        }
        return new String[0];
    }
}
