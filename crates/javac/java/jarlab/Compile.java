package jarlab;

import com.sun.tools.javac.api.JavacTool;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Runs javac on one job of the host's after another. {@code src/javac.rs} is the other side. */
public final class Compile {
    private Compile() {}

    public static void main(String[] arguments) {
        while (true) {
            String[] options = Host.call("options");
            var log = new StringWriter();
            boolean succeeded = false;
            try {
                succeeded = compile(options, log);
            } catch (RuntimeException | VirtualMachineError failure) {
                failure.printStackTrace(new PrintWriter(log));
            }
            Host.call(succeeded ? "succeeded" : "failed", log.toString());
        }
    }

    private static boolean compile(String[] options, StringWriter log) {
        List<JavaFileObject> sources = new ArrayList<>();
        for (String place : Host.call("sources")) {
            sources.add(new HostFile.Source(place, sources.size()));
        }
        return JavacTool.create()
                .getTask(log, new HostFiles(), Compile::report, List.of(options), null, sources)
                .call();
    }

    private static void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            Host.call(
                    "error",
                    diagnostic.getSource() instanceof HostFile.Source source ? source.number : "",
                    Long.toString(diagnostic.getPosition()),
                    diagnostic.getMessage(Locale.ROOT));
        }
    }
}
