package jarlab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** Stands in for Jarlab on HotSpot: it takes its job from one file, and writes what JUnit reports to another. */
final class Host {
    /** The class, the methods to leave out (with spaces between), and then every test class of the suite. */
    private static final List<String> JOB = read(Path.of(System.getProperty("jarlab.job")));
    private static final Path EVENTS = Path.of(System.getProperty("jarlab.events"));
    private static final StringBuilder LOG = new StringBuilder();
    /** The event, the class, the method, the variant, the title and the message. */
    private static final int UP_TO_MESSAGE = 6;
    private static boolean isWarm;

    private Host() {}

    static synchronized String[] call(String... message) {
        switch (message[0]) {
            case "next" -> {
                isWarm = true;
                return new String[] {"junit", JOB.get(0), "", "", JOB.get(1).replace(' ', '\n')};
            }
            case "runs-alone" -> {
                return JOB.subList(2, JOB.size()).contains(message[1]) ? message : new String[0];
            }
            case "done" -> {
                write();
                // Tests may leave threads behind. JaCoCo's shutdown hook still has to run.
                System.exit(0);
            }
            default -> {
                if (isWarm && !message[0].equals("started")) {
                    StringJoiner line = new StringJoiner(" ", "", "\n");
                    for (String part : Arrays.copyOf(message, UP_TO_MESSAGE)) {
                        line.add(Base64.getEncoder().encodeToString(String.valueOf(part).getBytes(StandardCharsets.UTF_8)));
                    }
                    LOG.append(line);
                }
            }
        }
        return new String[0];
    }

    private static List<String> read(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void write() {
        try {
            Files.writeString(EVENTS, LOG);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
