package jarlab;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.testng.xml.XmlTest;

/** The groups to run. TestNG gets plain lists of them. Surefire also takes expressions, such as {@code fast && !web}. */
final class TestNgGroups {
    private static final Pattern TOKEN = Pattern.compile("&&?|\\|\\|?|[!()]|[^\\s&|!()]+");

    private final Choice choice;
    private final boolean hasExpressions;

    TestNgGroups(Choice choice) {
        this.choice = choice;
        List<String> all = new ArrayList<>(choice.included());
        all.addAll(choice.excluded());
        hasExpressions = all.stream().flatMap(text -> tokens(text).stream()).anyMatch(token -> "&|!".contains(token));
    }

    void applyTo(XmlTest test) {
        if (!hasExpressions && !choice.included().isEmpty()) {
            test.setIncludedGroups(new ArrayList<>(choice.included()));
        }
        if (!hasExpressions) {
            choice.excluded().forEach(test::addExcludedGroup);
        }
    }

    /** True of all, if it is for TestNG to decide. */
    boolean allows(String[] groups) {
        return !hasExpressions
                || (choice.included().isEmpty() || anyHolds(choice.included(), groups)) && !anyHolds(choice.excluded(), groups);
    }

    private static boolean anyHolds(List<String> expressions, String[] groups) {
        return expressions.stream().anyMatch(text -> new Evaluation(text, tokens(text), List.of(groups)).whole());
    }

    private static List<String> tokens(String text) {
        List<String> tokens = new ArrayList<>();
        for (Matcher matcher = TOKEN.matcher(text); matcher.find(); ) {
            tokens.add(switch (matcher.group()) {
                case "&&", "AND" -> "&";
                case "||", "OR" -> "|";
                case "NOT" -> "!";
                default -> matcher.group();
            });
        }
        return tokens;
    }

    private record Evaluation(String text, List<String> tokens, List<String> groups) {
        boolean whole() {
            boolean holds = any();
            require(tokens.isEmpty());
            return holds;
        }

        private boolean any() {
            boolean holds = all();
            while (takes("|")) {
                holds |= all();
            }
            return holds;
        }

        private boolean all() {
            boolean holds = operand();
            while (takes("&")) {
                holds &= operand();
            }
            return holds;
        }

        private boolean operand() {
            if (takes("!")) {
                return !operand();
            }
            if (takes("(")) {
                boolean holds = any();
                require(takes(")"));
                return holds;
            }
            require(!tokens.isEmpty() && !"&|)".contains(tokens.get(0)));
            String name = tokens.remove(0);
            return groups.stream().anyMatch(group -> group.equals(name) || group.matches(name));
        }

        private boolean takes(String token) {
            return !tokens.isEmpty() && tokens.get(0).equals(token) && tokens.remove(token);
        }

        private void require(boolean isValid) {
            if (!isValid) {
                Host.call("refuse", "The expression of groups \"" + text + "\" is not valid.");
            }
        }
    }
}
