// Usage: java -cp weka.jar TimeWeka.java TASK FOLDER. See external.py for the files in the folder.
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import weka.classifiers.trees.J48;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.supervised.attribute.Discretize;

public class TimeWeka {
    static DoubleBuffer numbers(Path file) throws Exception {
        return ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder()).asDoubleBuffer();
    }

    static Instances read(Path folder) throws Exception {
        DoubleBuffer values = numbers(folder.resolve("X")), labels = numbers(folder.resolve("y"));
        int genes = values.capacity() / labels.capacity();
        FastVector attributes = new FastVector(), classes = new FastVector();
        for (int gene = 0; gene < genes; gene++) attributes.addElement(new Attribute("x" + gene));
        classes.addElement("0");
        classes.addElement("1");
        attributes.addElement(new Attribute("class", classes));
        Instances data = new Instances("data", attributes, labels.capacity());
        data.setClassIndex(genes);
        while (labels.hasRemaining()) {
            double[] row = new double[genes + 1];
            values.get(row, 0, genes);
            row[genes] = labels.get();
            data.add(new Instance(1, row));
        }
        return data;
    }

    /** Returns the class that the tree gives each training sample. */
    static double[] tree(Instances data) throws Exception {
        J48 tree = new J48();
        tree.buildClassifier(data);
        double[] classes = new double[data.numInstances()];
        for (int i = 0; i < classes.length; i++) classes[i] = tree.classifyInstance(data.instance(i));
        return classes;
    }

    /** Returns 1 for each gene that is cut. Only the search is timed, and no sample is converted. */
    static double[] cuts(Instances data) throws Exception {
        var filter = new Discretize() {
            void search() { calculateCutPoints(); }
        };
        filter.setInputFormat(data);
        for (int i = 0; i < data.numInstances(); i++) filter.input(data.instance(i));
        filter.search();
        double[] isCut = new double[data.classIndex()];
        for (int gene = 0; gene < isCut.length; gene++) isCut[gene] = filter.getCutPoints(gene) == null ? 0 : 1;
        return isCut;
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[1]);
        Instances data = read(folder);
        var clock = ManagementFactory.getThreadMXBean();
        double best = Double.MAX_VALUE;
        double[] result = {};
        for (int repeat = 0; repeat < 3; repeat++) {
            long start = clock.getCurrentThreadCpuTime();
            result = arguments[0].equals("tree") ? tree(data) : cuts(data);
            best = Math.min(best, (clock.getCurrentThreadCpuTime() - start) / 1e9);
        }
        ByteBuffer answer = ByteBuffer.allocate(8 * (1 + result.length)).order(ByteOrder.nativeOrder());
        answer.asDoubleBuffer().put(best).put(result);
        Files.write(folder.resolve("answer"), answer.array());
    }
}
