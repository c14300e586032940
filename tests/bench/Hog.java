import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Fills the room for files and then the heap, so that a worker's largest size can be measured. */
public class Hog {
    public static void main(String[] arguments) {
        try (OutputStream file = Files.newOutputStream(Files.createTempFile("hog", null))) {
            for (byte[] block = new byte[1 << 16]; ; ) {
                file.write(block);
            }
        } catch (IOException full) {
            System.out.println(full.getMessage());
        }
        List<long[]> kept = new ArrayList<>();
        while (true) {
            kept.add(new long[100]);
        }
    }
}
