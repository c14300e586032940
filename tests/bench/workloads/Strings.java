import java.util.regex.Pattern;

/** Building, searching, splitting and matching text. */
public class Strings {
    public static void main(String[] arguments) {
        Pattern number = Pattern.compile("[a-z]+=(\\d+)");
        long sum = 0;
        for (int i = 0; i < 320_000; i++) {
            StringBuilder line = new StringBuilder();
            for (int field = 0; field < 5; field++) {
                line.append("key=").append(i * field).append(',');
            }
            for (String part : line.toString().split(",")) {
                var match = number.matcher(part);
                sum += match.matches() ? Integer.parseInt(match.group(1)) : 0;
                sum += part.toUpperCase().indexOf('=') + part.replace('k', 'q').hashCode();
            }
        }
        System.out.println(sum);
    }
}
