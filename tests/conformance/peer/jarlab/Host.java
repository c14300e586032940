package jarlab;

import java.util.Set;

/** Stands in for Jarlab while {@link Peer} runs a test class, and ends the class at its first kill. */
final class Host {
    /** Of all that a listener can throw, JUnit lets only this through. */
    static final class Stop extends OutOfMemoryError {
        private static final long serialVersionUID = 1;
    }

    static Set<String> testClasses = Set.of();
    static String runningClass = "";
    /** The tests that never kill. Null in a clean run, which reports every test and goes on. */
    static volatile Set<String> ignored;
    static volatile boolean isKilled;

    private Host() {}

    static String[] call(String... message) {
        return switch (message[0]) {
            case "runs-alone" -> testClasses.contains(message[1]) ? message : new String[0];
            // As in a build, TestNG sees every class. So this also checks Jarlab's narrower choice.
            case "companions" -> testClasses.stream().filter(name -> !name.equals(runningClass)).sorted().toArray(String[]::new);
            case "is-in-suite-file", "renamed", "start-again", "testng-setting", "was-stuck" -> new String[0];
            default -> report(message);
        };
    }

    private static String[] report(String[] message) {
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
